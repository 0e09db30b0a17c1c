//! drive.c, in Zig.
const std = @import("std");
const snw = @import("sinew");

const crowd = 20;
const frames = 60;

fn fail(path: []const u8, err: *const snw.snw_error) noreturn {
    std.process.fatal("{s}: {s}", .{ path, std.mem.sliceTo(&err.message, 0) });
}

pub fn main() !void {
    var arena = std.heap.ArenaAllocator.init(std.heap.page_allocator);
    defer arena.deinit();
    const args = try std.process.argsAlloc(arena.allocator());
    if (args.len != 2) std.process.fatal("usage: drive PACK", .{});
    const bytes = try std.fs.cwd().readFileAlloc(arena.allocator(), args[1], 1 << 30);

    var err: snw.snw_error = .{};
    const graph = snw.snw_graph_unpack(bytes.ptr, bytes.len, null, &err) orelse fail(args[1], &err);
    defer snw.snw_graph_destroy(graph);
    const desc: snw.snw_world_desc = .{ .size = @sizeOf(snw.snw_world_desc), .max_instances = crowd };
    const world = snw.snw_world_create(&desc, &err) orelse fail(args[1], &err);
    defer snw.snw_world_destroy(world);

    const speed = snw.snw_graph_find_param(graph, "speed");
    for (0..crowd) |i| {
        const one = snw.snw_spawn(world, graph, &err);
        if (one.id == 0) fail(args[1], &err);
        if (speed != snw.SNW_NONE) _ = snw.snw_set_float(world, one, speed, 1.3);
        _ = snw.snw_seek(world, one, snw.SNW_ALL_LAYERS, @as(f32, @floatFromInt(i)) / 16);
    }

    const joints = try arena.allocator().alloc(snw.snw_matrix, @intCast(snw.snw_world_layout(world).*.matrix_count));
    var all_events: i32 = 0;
    for (0..frames) |_| {
        _ = snw.snw_world_update(world, 1.0 / 60.0);
        var events: i32 = 0;
        _ = snw.snw_world_events(world, &events, null);
        all_events += events;
        _ = snw.snw_world_evaluate(world, joints.ptr, joints.len);
    }

    var hash: u32 = 0;
    for (std.mem.sliceAsBytes(joints)) |byte| hash = hash *% 31 +% byte;
    var out = std.fs.File.stdout().writerStreaming(&.{});
    try out.interface.print("{d} events, {d} matrices, hash {x:0>8}\n", .{ all_events, joints.len, hash });
}
