// Runs ONNX graphs for inference.py.
//
// onnxruntime-web's own interface is all promises, which Python cannot wait for in Safari. So this calls the functions
// of its WebAssembly module directly. They are not a public interface: website/pins.toml fixes their version.

import createRuntime from "./onnxruntime.js";

const WORD = 4; // A pointer or a size takes this many bytes.
const TYPES = { Float32Array: 1, BigInt64Array: 7 }; // These are ONNX's numbers for the types.
const [ALL_OPTIMISATIONS, FATAL_ONLY, IN_MEMORY] = [99, 4, 1];

export async function startRuntime(wasmBinary, FS) {
  const runtime = await createRuntime({ wasmBinary, numThreads: 1, locateFile: (name) => name });
  const wordAt = (address, index = 0) => runtime.getValue(address + WORD * index, "*");
  const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

  function words(values) {
    const address = runtime.stackAlloc(WORD * Math.max(1, values.length));
    values.forEach((value, index) => runtime.setValue(address + WORD * index, value, "*"));
    return address;
  }

  function must(succeeded) {
    if (succeeded) return succeeded;
    const error = words([0, 0]);
    runtime._OrtGetLastError(error, error + WORD);
    throw new Error(runtime.UTF8ToString(wordAt(error, 1)));
  }

  // `work` is given a function that notes how to free something. All is freed when it returns or throws.
  function tidily(work) {
    const [stack, undo] = [runtime.stackSave(), []];
    try {
      return work((free) => undo.unshift(free));
    } finally {
      for (const free of undo) free();
      runtime.stackRestore(stack);
    }
  }

  function copyIn(bytes, later) {
    const address = must(runtime._malloc(Math.max(1, bytes.length)));
    later(() => runtime._free(address));
    runtime.HEAPU8.set(bytes, address);
    return address;
  }

  // A NumPy array's memory is lent only for the moment, since it moves whenever Python's memory grows.
  function borrowing(array, work) {
    const buffer = array.getBuffer();
    try {
      return work(buffer);
    } finally {
      buffer.release();
      array.destroy();
    }
  }

  function tensorOf({ data, shape, nbytes }, later) {
    const address = copyIn(bytesOf(data), later);
    const tensor = must(runtime._OrtCreateTensor(TYPES[data.constructor.name], address, nbytes, words(shape), shape.length, IN_MEMORY));
    later(() => runtime._OrtReleaseTensor(tensor));
    return tensor;
  }

  function copyOut(tensor, roomFor) {
    const found = words([0, 0, 0, 0]);
    must(!runtime._OrtGetTensorData(tensor, found, found + WORD, found + 2 * WORD, found + 3 * WORD));
    const [address, axes] = [wordAt(found, 1), wordAt(found, 2)];
    const shape = Array.from({ length: wordAt(found, 3) }, (_, axis) => wordAt(axes, axis));
    runtime._OrtFree(axes);
    borrowing(roomFor(shape), ({ data, nbytes }) => bytesOf(data).set(runtime.HEAPU8.subarray(address, address + nbytes)));
  }

  function createSession(path, later) {
    const [graph, weights] = [FS.readFile(path), path.replace(/onnx$/, "weights")];
    if (FS.analyzePath(weights).exists) {
      runtime.mountExternalData(weights.split("/").at(-1), FS.lookupPath(weights).node.contents);
      FS.unlink(weights); // The runtime makes its own copy, and a phone has no memory for two.
      later(() => runtime.unmountExternalData());
    }
    const [arena, memoryPattern, inParallel, profiling, unnamed, verbosity] = [false, false, 0, false, 0, 0];
    const options = must(runtime._OrtCreateSessionOptions(
      ALL_OPTIMISATIONS, arena, memoryPattern, inParallel, profiling, unnamed, unnamed, FATAL_ONLY, verbosity, unnamed));
    later(() => runtime._OrtReleaseSessionOptions(options));
    return must(runtime._OrtCreateSession(copyIn(graph, later), graph.length, options));
  }

  // Returns the addresses of the inputs' names, and of the outputs'.
  function namesIn(session) {
    const found = words([0, 0]);
    must(!runtime._OrtGetInputOutputCount(session, found, found + WORD));
    const [inputs, outputs] = [wordAt(found), wordAt(found, 1)];
    const names = Array.from({ length: inputs + outputs }, (_, index) => {
      must(!runtime._OrtGetInputOutputMetadata(session, index, found, found + WORD));
      runtime._OrtFree(wordAt(found, 1));
      return wordAt(found);
    });
    return [names.slice(0, inputs), names.slice(inputs)];
  }

  function open(path) {
    const session = tidily((later) => createSession(path, later));
    const [inputs, outputs] = tidily(() => namesIn(session));
    return (arrays, roomFor) => tidily((later) => {
      const given = inputs.map((name) => borrowing(arrays.get(runtime.UTF8ToString(name)), (buffer) => tensorOf(buffer, later)));
      const results = words(outputs.map(() => 0));
      must(!runtime._OrtRun(session, words(inputs), words(given), given.length, words(outputs), outputs.length, results, 0));
      const tensors = outputs.map((_, index) => wordAt(results, index));
      for (const tensor of tensors) later(() => runtime._OrtReleaseTensor(tensor));
      for (const tensor of tensors) copyOut(tensor, roomFor);
    });
  }

  must(!runtime._OrtInit(1, FATAL_ONLY));
  return { open, memory: () => runtime.HEAPU8.length };
}
