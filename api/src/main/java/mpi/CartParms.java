package mpi;

/** A grid's shape, and this rank's place in it. */
public final class CartParms {
    private final int[] dims;
    private final boolean[] periods;
    private final int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }

    /** {@return the number of dimensions} */
    public int getDimCount() {
        return dims.length;
    }

    /** {@return the number of ranks along a dimension} */
    public int getDim(int i) {
        return dims[i];
    }

    /** {@return whether a dimension's ends are joined} */
    public boolean getPeriod(int i) {
        return periods[i];
    }

    /** {@return this rank's coordinate along a dimension} */
    public int getCoord(int i) {
        return coords[i];
    }
}
