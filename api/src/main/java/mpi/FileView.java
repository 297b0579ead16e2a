package mpi;

/** What {@link File#setView} was given. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Holds the four values. The displacement is in bytes. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** {@return where the view starts, in bytes from the start of the file} */
    public long getDisp() {
        return disp;
    }

    /** {@return the type that offsets and pointers count} */
    public Datatype getEType() {
        return etype;
    }

    /** {@return the type whose copies, one after another, say which bytes are seen} */
    public Datatype getFileType() {
        return filetype;
    }

    /** {@return the name of the data representation} */
    public String getDataRep() {
        return datarep;
    }
}
