dev.verba.tests.hook.InflatingTool
dev.verba.tests.hook.TracingTool
