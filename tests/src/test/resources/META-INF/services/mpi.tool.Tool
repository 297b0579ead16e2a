dev.verba.tests.hook.InflatingTool
dev.verba.tests.hook.TracingTool
dev.verba.tests.hook.Puppet$Outer
dev.verba.tests.hook.Puppet$Inner
dev.verba.tests.process.host.LossyTool
