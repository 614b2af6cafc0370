// An audio worklet that passes the microphone's sound on, about 40 ms at a time.

const QUANTUM = 128;
const BLOCK = Math.round((0.04 * sampleRate) / QUANTUM) * QUANTUM;

registerProcessor("capture", class extends AudioWorkletProcessor {
  block = new Float32Array(BLOCK);
  filled = 0;

  process([[samples]]) {
    if (samples) this.block.set(samples, this.filled);
    this.filled += QUANTUM;
    if (this.filled === BLOCK) {
      this.port.postMessage(this.block, [this.block.buffer]);
      [this.block, this.filled] = [new Float32Array(BLOCK), 0];
    }
    return true;
  }
});
