const std = @import("std");

pub fn build(b: *std.Build) void {
    const target = b.standardTargetOptions(.{});
    const optimize = b.standardOptimizeOption(.{});
    const sinew = b.dependency("sinew", .{ .target = target, .optimize = optimize });

    const drive = b.createModule(.{ .root_source_file = b.path("drive.zig"), .target = target, .optimize = optimize });
    drive.addImport("sinew", sinew.module("sinew"));
    b.installArtifact(b.addExecutable(.{ .name = "drive", .root_module = drive }));
}
