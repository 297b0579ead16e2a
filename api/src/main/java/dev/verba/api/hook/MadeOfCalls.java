package dev.verba.api.hook;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type whose public methods are made of {@link MpiCall}s that the program does not make itself. Tools see those calls
 * one by one, and the build lets them learn which method encloses them.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface MadeOfCalls {}
