package dev.verba.disni;

import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import com.ibm.disni.util.NetUtils;
import com.ibm.disni.verbs.impl.SockAddrIn;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;

/** For class paths on which DiSNI's jar may come before this one. */
public final class VerbaDisni {
    private VerbaDisni() {}

    /**
     * Makes DiSNI use Verba, whatever the order of the class path. Calling it again, or when this jar is first anyway, is
     * harmless.
     *
     * @throws IllegalStateException if DiSNI has already loaded its own classes
     */
    public static synchronized void install() {
        try {
            require(replace(SockAddrIn.class, "RdmaProviderNat", Provider.class), Provider.class);
            require(replace(NetUtils.class, "NativeAffinity", Affinity.class), Affinity.class);
            require(replace(NetUtils.class, "MemoryUtils", Addresses.class), Addresses.class);
            replace(NetUtils.class, "DiSNILogger", Logging.class); // DiSNI's own works too.
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("DiSNI 2.1 must be on the class path, not the module path.", e);
        }
    }

    /** Defines an empty subclass beside one of DiSNI's classes, and returns the class that has the name afterwards. */
    private static Class<?> replace(Class<?> neighbour, String simpleName, Class<?> ours)
            throws ReflectiveOperationException {
        String name = neighbour.getPackageName() + "." + simpleName;
        ClassDesc parent = ClassDesc.of(ours.getName());
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(name),
                        type -> type.withSuperclass(parent)
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(parent, INIT_NAME, MTD_void)
                                                .return_()));
        try {
            return MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
                    .defineClass(bytes);
        } catch (LinkageError alreadyLoaded) {
            return Class.forName(name, false, neighbour.getClassLoader());
        }
    }

    private static void require(Class<?> loaded, Class<?> ours) {
        if (loaded.getSuperclass() != ours) {
            throw new IllegalStateException("DiSNI has already loaded its own " + loaded.getSimpleName()
                    + ". Call VerbaDisni.install() before any use of DiSNI, or put verba-disni before disni on the"
                    + " class path.");
        }
    }
}
