dev.verba.api.builtin.check.CheckTool
dev.verba.api.builtin.jfr.JfrTool
dev.verba.api.builtin.profile.ProfileTool
dev.verba.api.builtin.trace.TraceTool
