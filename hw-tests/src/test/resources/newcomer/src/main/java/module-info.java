module app {
    requires dev.verba.api;
}
