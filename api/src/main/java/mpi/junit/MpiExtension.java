package mpi.junit;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/**
 * Gives an {@link MpiTest} an invocation for each number of ranks. Where another template, such as
 * {@code @ParameterizedTest}, makes the invocations, each of those runs on all the numbers in turn.
 */
final class MpiExtension implements TestTemplateInvocationContextProvider, ParameterResolver, InvocationInterceptor {
    private record Size(int ranks) implements TestTemplateInvocationContext, InvocationInterceptor {
        @Override
        public String getDisplayName(int invocationIndex) {
            return ranks == 1 ? "1 rank" : ranks + " ranks";
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
            invocation.skip();
            new TestJob(context).run(ranks, call);
        }
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return Arrays.stream(context.getRequiredTestMethod().getAnnotations())
                .map(Annotation::annotationType)
                .noneMatch(MpiExtension::isOtherTemplate);
    }

    private static boolean isOtherTemplate(Class<?> annotation) {
        return isAnnotated(annotation, TestTemplate.class)
                && annotation != MpiTest.class
                && !isAnnotated(annotation, MpiTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        return new TestJob(context).sizes().mapToObj(Size::new);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        if (supportsTestTemplate(context)) {
            invocation.proceed();
        } else {
            interceptTestMethod(invocation, call, context);
        }
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        TestJob job = new TestJob(context);
        job.sizes().forEach(ranks -> job.run(ranks, call));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Intracomm.class || type == Comm.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (!parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod())) {
            throw new ParameterResolutionException(
                    parameter.getDeclaringExecutable().getName() + " runs once, outside the job, so it cannot have a"
                            + " communicator. Call it from the @MpiTest method instead.");
        }
        return MPI.COMM_WORLD;
    }
}
