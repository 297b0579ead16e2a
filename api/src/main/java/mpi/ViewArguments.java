package mpi;

import dev.verba.datatype.Type;
import dev.verba.engine.file.Representation;
import dev.verba.engine.file.ViewLayout;

/** The checked arguments of {@link File#setView}. They outlive the user's handles. */
record ViewArguments(Datatype etypeHandle, Type etype, Datatype filetypeHandle, Type filetype, String datarep) {
    static ViewArguments of(Datatype etype, Datatype filetype, String datarep) {
        return new ViewArguments(etype, committed(etype), filetype, committed(filetype), datarep);
    }

    private static Type committed(Datatype handle) {
        var _ = Datatype.planOf(handle);
        return Datatype.typeOf(handle);
    }

    ViewLayout at(long displacement, Representation representation) {
        return ViewLayout.of(displacement, etype, filetype, representation);
    }

    FileView describe(long displacement) {
        return new FileView(displacement, usable(etypeHandle, etype), usable(filetypeHandle, filetype), datarep);
    }

    private static Datatype usable(Datatype handle, Type type) {
        return handle.isNull() ? Datatype.committed(type, false) : handle;
    }
}
