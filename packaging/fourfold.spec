# Freezes fourfold and fourfold-cli into one folder, on Linux, Windows and macOS.
import sys
from pathlib import Path

root = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(root)]

import trimming
from core import __version__
from icons import write_icons
from notices import write_notices

made = Path(workpath)
write_icons(made)

analysis = Analysis(
    ["launch.py"],
    pathex=[str(root)],
    datas=[
        (str(path), str(path.parent.relative_to(root)))
        for path in (root / "resources").rglob("*")
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ],
    hiddenimports=[
        "scipy.linalg.cython_lapack",  # scipy.special loads it from compiled code.
        "gui.workspace",  # The window and the report writers are loaded by name.
        "core.charts.render",
        *(f"core.reports.{path.stem}" for path in (root / "core" / "reports").glob("[!_]*.py")),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
    # These reach their templates through ../templates, so their folders have to exist.
    module_collection_mode={"docx.parts": "pyz+py", "pptx.oxml": "pyz+py"},
    excludes=trimming.MODULES,
)
trimming.forbid_imports(analysis.graph)
if sys.platform == "linux":
    analysis.exclude_system_libraries(trimming.LINUX_LIBRARIES)
    own = list(trimming.pythons_own_libraries(analysis.binaries))
    analysis.binaries = list({entry[0]: entry for entry in analysis.binaries + own}.values())
files = [entry for entry in analysis.binaries + analysis.datas if trimming.is_kept(entry[0])]
# This hook would give matplotlib a new, empty cache at every launch.
scripts = [entry for entry in analysis.scripts if entry[0] != "pyi_rth_mplconfig"]

write_notices(made / "licences.txt", (source for _, source, _ in [*files, *analysis.pure, *scripts]))
files.append(("resources/licences.txt", str(made / "licences.txt"), "DATA"))
if sys.platform == "linux":
    files = [trimming.stripped(entry, made) for entry in files]

details = {}
if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    # Windows shows the description in Task Manager and under "Open with".
    strings = {"FileDescription": "Fourfold", "ProductName": "Fourfold", "ProductVersion": __version__}
    numbers = (*map(int, __version__.split(".")[:3]), 0)
    details["icon"] = str(made / "fourfold.ico")
    details["version"] = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [
            info.StringFileInfo([info.StringTable("040904B0", [info.StringStruct(*pair) for pair in strings.items()])]),
            info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])]),
        ],
    )

modules = PYZ(analysis.pure)
programs = [
    EXE(modules, scripts, exclude_binaries=True, name=name, console=console, upx=False, **details)
    for name, console in (("fourfold", False), ("fourfold-cli", True))
]
folder = COLLECT(*programs, files, name="fourfold", upx=False)

if sys.platform == "darwin":
    project_type = "org.fourfold.project"
    BUNDLE(
        programs[0],
        folder,
        name="Fourfold.app",
        icon=str(made / "fourfold.icns"),
        bundle_identifier="org.fourfold.Fourfold",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "fourfold",
            "LSBackgroundOnly": False,  # PyInstaller sets it on seeing a console program.
            "LSMinimumSystemVersion": "14.0",  # That of the locked PySide6.
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [{"CFBundleTypeRole": "Editor", "LSItemContentTypes": [project_type]}],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeDescription": "Fourfold project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["fourfold"]},
                }
            ],
        },
    )
