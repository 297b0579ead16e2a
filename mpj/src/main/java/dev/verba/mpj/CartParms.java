package dev.verba.mpj;

/** A grid's shape, and this rank's place in it. */
public class CartParms {
    public int[] dims;
    public boolean[] periods;
    public int[] coords;

    CartParms(mpi.CartParms grid) {
        dims = new int[grid.getDimCount()];
        periods = new boolean[dims.length];
        coords = new int[dims.length];
        for (int i = 0; i < dims.length; i++) {
            dims[i] = grid.getDim(i);
            periods[i] = grid.getPeriod(i);
            coords[i] = grid.getCoord(i);
        }
    }
}
