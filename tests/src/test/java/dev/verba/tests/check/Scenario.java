package dev.verba.tests.check;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a static method that takes the world and the rank as a program to run under the tool. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Scenario {
    int ranks() default 2;

    /**
     * {@return parts of the error that ends it, in their order, or none if it must finish} A source line that ends in the
     * comment {@code // name} is written {@code <name>}.
     */
    String[] value() default {};
}
