package dev.verba.mpj;

/** This rank's partners in a shift along a grid, under MPJ Express's names and FastMPJ's. */
public class ShiftParms {
    public int rank_source;
    public int rank_dest;
    public int rankSource;
    public int rankDest;

    ShiftParms(int source, int dest) {
        rank_source = source;
        rank_dest = dest;
        rankSource = source;
        rankDest = dest;
    }
}
