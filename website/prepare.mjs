// Does beforehand what would take a phone many seconds at every start, with Pyodide's own Python.
//   node prepare.mjs PYODIDE_FOLDER PACKAGES_FOLDER SNAPSHOT_FILE
// It compiles the packages to bytecode, and saves the memory of a Python that has already imported all that it can.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodide, packages, snapshot] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));

function startPython(options) {
  const env = { GOFISH_HOME: "/home/gofish", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0", RAPIDFUZZ_IMPLEMENTATION: "python" };
  const fsInit = async (FS, { sitePackages }) => { FS.mount(FS.filesystems.NODEFS, { root: packages }, sitePackages); };
  return loadPyodide({ env, fsInit, ...options });
}

// A snapshot cannot hold a module that is written in C, which leaves out NumPy, msgspec and whatever needs them.
const modules = (await startPython()).runPython(`
import pathlib, py_compile, site, sys

packages = pathlib.Path(site.getsitepackages()[0])
for source in list(packages.rglob("*.py")):
    py_compile.compile(source, f"{source}c", doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    source.unlink()

import companion.browser.device

assert companion.browser.device.Device().step([["start"]])
" ".join(name for name in sys.modules if not name.startswith(("companion", "msgspec", "numpy", "_cython", "cython")))
`);

const python = await startPython({ _makeSnapshot: true });
python.runPython(`
import importlib

for name in "${modules} _strptime".split():
    importlib.import_module(name)
`);
writeFileSync(snapshot, python.makeMemorySnapshot());
