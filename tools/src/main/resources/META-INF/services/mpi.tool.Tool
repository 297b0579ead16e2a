dev.verba.tools.check.CheckTool
dev.verba.tools.jfr.JfrTool
dev.verba.tools.profile.ProfileTool
dev.verba.tools.trace.TraceTool
