"""Bazel rules that compile HLSL to SPIR-V with `shader-build dxc`."""

HlslInfo = provider(
    doc = "Headers that shaders may include.",
    fields = {"headers": "depset of files", "includes": "depset of folders for -I"},
)

def _gather(ctx):
    """The target's own headers and include folders, and those of its dependencies."""
    package = [part for part in [ctx.label.workspace_root, ctx.label.package] if part]
    folders = ["/".join(package + [folder]) for folder in ctx.attr.includes]
    generated = [ctx.bin_dir.path + "/" + folder for folder in folders]
    deps = [dep[HlslInfo] for dep in ctx.attr.deps]
    return HlslInfo(
        headers = depset(ctx.files.hdrs, transitive = [dep.headers for dep in deps]),
        includes = depset(folders + generated, transitive = [dep.includes for dep in deps], order = "preorder"),
    )

_HEADER_ATTRIBUTES = {
    "deps": attr.label_list(providers = [HlslInfo], doc = "`hlsl_library` targets."),
    "hdrs": attr.label_list(allow_files = True, doc = "Files that may be included."),
    "includes": attr.string_list(doc = "Folders for -I, relative to the package."),
}

hlsl_library = rule(
    doc = "Headers, and the folders in which `#include` finds them.",
    implementation = lambda ctx: [_gather(ctx)],
    attrs = _HEADER_ATTRIBUTES,
)

def _hlsl_shader(ctx):
    info = _gather(ctx)
    module = ctx.actions.declare_file(ctx.label.name + ".spv")
    reflection = ctx.actions.declare_file(ctx.label.name + ".json")
    args = ctx.actions.args()
    args.add_all(["dxc", "-spirv", "-T", ctx.attr.profile, "-E", ctx.attr.entry_point])
    args.add_all(info.includes, before_each = "-I")
    args.add_all(ctx.attr.defines, before_each = "-D")
    args.add_all(ctx.attr.copts)
    args.add_all(["-Fo", module, "-reflection-json", reflection, ctx.file.src])
    ctx.actions.run(
        executable = ctx.executable._compiler,
        arguments = [args],
        inputs = depset([ctx.file.src], transitive = [info.headers]),
        outputs = [module, reflection],
        mnemonic = "HlslCompile",
        progress_message = "Compiling %{input}",
    )
    return [DefaultInfo(files = depset([module, reflection]))]

hlsl_shader = rule(
    doc = "One entry point, as NAME.spv and its reflection NAME.json.",
    implementation = _hlsl_shader,
    attrs = _HEADER_ATTRIBUTES | {
        "copts": attr.string_list(doc = "Further DXC options."),
        "defines": attr.string_list(doc = "NAME or NAME=VALUE."),
        "entry_point": attr.string(default = "main"),
        "profile": attr.string(mandatory = True, doc = "Such as ps_6_6."),
        "src": attr.label(allow_single_file = True, mandatory = True),
        "_compiler": attr.label(default = Label("//:compiler"), allow_files = True, executable = True, cfg = "exec"),
    },
)
