package mpjbuf;

/** Stands for the space of a {@link Buffer}, which in fact finds its own. */
public interface RawBuffer {}
