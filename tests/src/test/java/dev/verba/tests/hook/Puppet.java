package dev.verba.tests.hook;

import mpi.tool.Call;
import mpi.tool.Completion;
import mpi.tool.Tool;
import mpi.tool.ToolContext;

/** A tool that does whatever a scene has told it to, on the scene's thread and those that this starts. */
public abstract class Puppet implements Tool {
    /** A tool with no name. */
    interface Role extends Tool {
        @Override
        default String name() {
            return "role";
        }

        @Override
        Object intercept(Call call);
    }

    static final Role IDLE = Call::proceed;
    static final ThreadLocal<Role> OUTER = newPlace();
    static final ThreadLocal<Role> INNER = newPlace();

    public static final class Outer extends Puppet {
        public Outer() {
            super("outer", OUTER);
        }
    }

    public static final class Inner extends Puppet {
        public Inner() {
            super("inner", INNER);
        }
    }

    private final String name;
    private final ThreadLocal<Role> role;

    private Puppet(String name, ThreadLocal<Role> role) {
        this.name = name;
        this.role = role;
    }

    private static ThreadLocal<Role> newPlace() {
        return new InheritableThreadLocal<>() {
            @Override
            protected Role initialValue() {
                return IDLE;
            }
        };
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void start(ToolContext context) {
        role.get().start(context);
    }

    @Override
    public Object intercept(Call call) {
        return role.get().intercept(call);
    }

    @Override
    public void completed(Completion completion) {
        role.get().completed(completion);
    }

    @Override
    public void finish() {
        role.get().finish();
    }

    @Override
    public void aborted() {
        role.get().aborted();
    }
}
