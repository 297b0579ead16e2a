#!/bin/sh
# Prints the class path of JMH and its annotation processor, which it fetches into target/ on first use.
set -eu
root=$(readlink -f -- "$(dirname "$(readlink -f -- "$0")")/../..")
version=1.37
jars=$root/target/jmh-$version
JAVA_HOME=$("$root/bin/find-jdk")
export JAVA_HOME

for artifact in org.openjdk.jmh:jmh-core:$version org.openjdk.jmh:jmh-generator-annprocess:$version \
    net.sf.jopt-simple:jopt-simple:5.0.4 org.apache.commons:commons-math3:3.6.1 org.jspecify:jspecify:1.0.1; do
    [ -f "$jars/$(echo "${artifact#*:}" | tr : -).jar" ] ||
        mvn -B -q -N -f "$root/pom.xml" dependency:copy -Dartifact="$artifact" -DoutputDirectory="$jars" >&2
done
printf '%s\n' "$jars"/*.jar | paste -s -d : -
