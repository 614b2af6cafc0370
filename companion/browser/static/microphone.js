// Keeps the microphone open for as long as it is wanted, and reports whenever it starts or stops working.

// A browser's own processing is for one voice close by, and the recogniser was trained without it.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const CHECK_MS = 1000;
const STALLED_MS = 3000; // A microphone that has sent nothing for this long has stopped, whatever it claims.

export class Microphone {
  #context;
  #report;
  #capture;
  #source;
  #wanted = false;
  #opening;
  #failure; // This is the name of the trouble with the last attempt to open it.
  #soundAt = 0;
  #reported;

  // `hear` takes each block of sound. `report` takes the sample rate, or 0, and then the name of any trouble.
  constructor(context, hear, report) {
    this.#context = context;
    this.#report = report;
    this.#capture = (async () => {
      await context.audioWorklet.addModule("capture.js");
      const node = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
      node.port.onmessage = ({ data }) => {
        this.#soundAt = performance.now();
        if (this.#source) hear(data);
      };
      node.connect(context.destination); // It is silent, but Safari runs no node that leads nowhere.
      return node;
    })();
    setInterval(() => this.#mend(!this.#source || this.#track.readyState === "ended"), CHECK_MS);
    // A phone call only mutes the track. Nothing but a tap takes the microphone back, since the call may be going on.
    addEventListener("click", () => this.#mend(!this.#works), true);
  }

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
    return this.#track?.readyState === "live" && !this.#track.muted && performance.now() < this.#soundAt + STALLED_MS;
  }

  async #mend(reopen) {
    if (!this.#wanted) return;
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
    // A refusal is final, or the table would be asked again and again.
    if (reopen && this.#failure !== "refused") this.#opening ??= this.#open().finally(() => { this.#opening = undefined; });
    await this.#opening;
    this.#check();
  }

  async #open() {
    this.#release();
    try {
      const capture = await this.#capture;
      // Safari may send the voice to the earpiece, unless the session is named only once the microphone is open.
      if (navigator.audioSession) navigator.audioSession.type = "auto";
      this.#source = this.#context.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({ audio: RAW }));
      if (navigator.audioSession) navigator.audioSession.type = "play-and-record";
      this.#source.connect(capture);
      [this.#failure, this.#soundAt] = [undefined, performance.now()];
      if (!this.#wanted) this.#release();
    } catch (error) {
      this.#failure = ["NotAllowedError", "SecurityError"].includes(error.name) ? "refused" : "noMicrophone";
    }
  }

  #release() {
    this.#track?.stop();
    this.#source?.disconnect();
    this.#source = undefined;
  }

  #check() {
    const state = this.#works ? [this.#context.sampleRate] : [0, this.#failure ?? (this.#wanted && "interrupted")];
    if (this.#reported !== (this.#reported = String(state))) this.#report(...state);
  }
}
