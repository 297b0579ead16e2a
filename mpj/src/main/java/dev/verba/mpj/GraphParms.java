package dev.verba.mpj;

/** A graph, as {@link Intracomm#Create_graph} was given it. */
public class GraphParms {
    public int[] index = {};
    public int[] edges = {};

    public GraphParms() {}
}
