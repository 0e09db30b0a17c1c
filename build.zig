//! sinew's runtime as a Zig package. The module "sinew" has the C API, and links the library.
const std = @import("std");

pub fn build(b: *std.Build) !void {
    const target = b.standardTargetOptions(.{});
    const optimize = b.standardOptimizeOption(.{});

    const runtime = b.createModule(.{ .target = target, .optimize = optimize, .link_libc = true });
    runtime.addIncludePath(b.path("include"));
    runtime.addIncludePath(b.path("src"));
    runtime.addCSourceFiles(.{
        .root = b.path("src"),
        .files = try runtimeSources(b),
        // A fused multiply-add rounds differently, and would break the promise of the same bits on every CPU.
        .flags = &.{ "-std=c11", "-ffp-contract=off", "-fno-math-errno" },
    });
    const library = b.addLibrary(.{ .name = "sinew", .root_module = runtime });
    library.installHeadersDirectory(b.path("include"), "", .{});
    b.installArtifact(library);

    const headers = b.addTranslateC(.{
        .root_source_file = b.path("include/sinew/sinew.h"),
        .target = target,
        .optimize = optimize,
    });
    headers.addIncludePath(b.path("include"));
    headers.addModule("sinew").linkLibrary(library);
}

/// Every C file of src/ but those of sinew-io.
fn runtimeSources(b: *std.Build) ![]const []const u8 {
    var folder = try b.build_root.handle.openDir("src", .{ .iterate = true });
    defer folder.close();
    var walker = try folder.walk(b.allocator);
    defer walker.deinit();
    var sources: std.ArrayList([]const u8) = .empty;
    while (try walker.next()) |entry| {
        const is_io = std.mem.startsWith(u8, entry.path, "io" ++ std.fs.path.sep_str);
        if (!is_io and std.mem.endsWith(u8, entry.path, ".c"))
            try sources.append(b.allocator, b.dupe(entry.path));
    }
    return sources.items;
}
