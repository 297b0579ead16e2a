dev.verba.tests.hook.InflatingTool
dev.verba.tests.hook.TracingTool
dev.verba.tests.process.host.LossyTool
