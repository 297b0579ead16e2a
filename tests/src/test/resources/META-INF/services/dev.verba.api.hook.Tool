dev.verba.tests.process.host.LossyTool
