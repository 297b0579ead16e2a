package dev.verba.engine.collective;

/** The collective operations, by the names of their methods. */
enum Collective {
    BARRIER("barrier"),
    BROADCAST("bcast"),
    REDUCE("reduce"),
    ALL_REDUCE("allReduce"),
    ALL_GATHER("allGather"),
    ALL_TO_ALL("allToAll");

    final String methodName;

    Collective(String methodName) {
        this.methodName = methodName;
    }
}
