// Keeps the microphone open for as long as it is wanted, and reports whenever it starts or stops working.

// A browser's own processing is for one voice close by, and the recogniser was trained without it.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const CHECK_MS = 1000;
const STALLED_MS = 3000; // A microphone that has sent nothing for this long has stopped, whatever it claims.
const SILENT_MS = 10_000; // One that has sent only zeros for this long is opened afresh at the next tap.
const PERMISSION_MS = 6000; // The browser's question about the microphone is waited for this long.

export class Microphone {
  #context;
  #hear;
  #report;
  #capture;
  #source;
  #wanted = false;
  #opening;
  #failure; // This is the name of the trouble with the latest attempt to open it.
  #blockAt = 0;
  #soundAt = 0;
  #reported;

  // `hear` takes each block of sound. `report` takes the sample rate, or 0, and then the name of any trouble.
  constructor(context, hear, report) {
    [this.#context, this.#hear, this.#report] = [context, hear, report];
    setInterval(() => this.#mend(this.#track?.readyState !== "live"), CHECK_MS);
    // A phone call only mutes the track. Nothing but a tap takes the microphone back, since the call may be going on.
    addEventListener("click", () => this.#mend(!this.#works || performance.now() > this.#soundAt + SILENT_MS), true);
  }

  // Resolves when it is open, has failed, or has been waited for long enough.
  open() {
    this.#wanted = true;
    return this.#mend(!this.#source);
  }

  close() {
    this.#wanted = false;
    this.#release();
    this.#check();
  }

  get #track() {
    return this.#source?.mediaStream.getAudioTracks()[0];
  }

  get #works() {
    return this.#track?.readyState === "live" && !this.#track.muted && performance.now() < this.#blockAt + STALLED_MS;
  }

  async #mend(reopen) {
    if (!this.#wanted) return;
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
    // A refusal is final, or the table would be asked again and again.
    if (reopen && this.#failure !== "refused") this.#opening ??= this.#open().finally(() => { this.#opening = undefined; });
    await Promise.race([this.#opening, new Promise((resolve) => { setTimeout(resolve, PERMISSION_MS); })]);
    this.#check();
  }

  async #open() {
    this.#release();
    try {
      this.#capture ??= await this.#startCapture();
      // Safari may send the voice to the earpiece, unless the session is named only once the microphone is open.
      if (navigator.audioSession) navigator.audioSession.type = "auto";
      this.#source = this.#context.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({ audio: RAW }));
      if (navigator.audioSession) navigator.audioSession.type = "play-and-record";
      this.#source.connect(this.#capture);
      this.#failure = undefined;
      this.#blockAt = this.#soundAt = performance.now();
      if (!this.#wanted) this.#release();
    } catch (error) {
      this.#failure = ["NotAllowedError", "SecurityError"].includes(error.name) ? "refused" : "noMicrophone";
    }
  }

  async #startCapture() {
    await this.#context.audioWorklet.addModule("capture.js");
    const node = new AudioWorkletNode(this.#context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    node.port.onmessage = ({ data: block }) => {
      this.#blockAt = performance.now();
      if (block.some(Boolean)) this.#soundAt = this.#blockAt;
      if (this.#source) this.#hear(block);
    };
    node.connect(this.#context.destination); // It is silent, but Safari runs no node that leads nowhere.
    return node;
  }

  #release() {
    this.#track?.stop();
    this.#source?.disconnect();
    this.#source = undefined;
  }

  get #trouble() {
    if (this.#works || !this.#wanted) return undefined;
    return this.#failure ?? (this.#opening ? "unanswered" : "interrupted");
  }

  #check() {
    const state = [this.#works ? this.#context.sampleRate : 0, this.#trouble];
    if (String(state) !== this.#reported) this.#report(...state);
    this.#reported = String(state);
  }
}
