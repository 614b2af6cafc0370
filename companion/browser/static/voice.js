// Speaks with one of the device's own voices, and plays the cues.

const LISTING_MS = 2000; // A browser may take this long to list its voices.
// A browser may never report that a line has begun, or has ended. So it gets this long to begin, and this long a letter.
const [BEGINNING_MS, LETTER_MS] = [5000, 120];
// Apple's joke voices and its oldest ones have these in their addresses, and may be listed first.
const ODD = /speech\.synthesis\.voice|eloquence/;

const { speechSynthesis: synthesis } = globalThis;
const listed = new Promise((resolve) => {
  if (!synthesis || synthesis.getVoices().length) resolve();
  synthesis?.addEventListener("voiceschanged", resolve);
  setTimeout(resolve, LISTING_MS);
});

// A voice that is not local would send the players' names to its maker.
function bestVoice() {
  const language = (voice) => voice.lang.replace("_", "-");
  const merit = (voice) => 8 * !ODD.test(voice.voiceURI) + 4 * (language(voice) === navigator.language) + 2 * voice.default + /-(US|GB)$/.test(language(voice));
  const usable = (synthesis?.getVoices() ?? []).filter((voice) => voice.localService && /^en\b/.test(language(voice)));
  return usable.sort((one, other) => merit(other) - merit(one))[0];
}

export class Voice {
  #context;
  #cues = {};
  #line; // Besides saying whether a line is under way, this keeps the browser from discarding it before it ends.
  #hasSpoken = false;
  #failed = false; // The latest line could not be said.

  // This is made during a tap, since Safari lets a page speak only once it has begun a line in one.
  constructor(context) {
    this.#context = context;
    this.#clearItsThroat();
    addEventListener("click", () => this.#clearItsThroat(), true);
  }

  #clearItsThroat() {
    const voice = !this.#hasSpoken && !synthesis?.speaking && bestVoice();
    // An empty line would do for Safari, but after one Chromium on Linux never speaks again.
    if (voice) synthesis.speak(Object.assign(new SpeechSynthesisUtterance("."), { voice, volume: 0 }));
  }

  // A voice that keeps failing to begin must not keep the microphone shut.
  get speaking() {
    return Boolean(this.#line) && (this.#line.begun || !this.#line.doubtful);
  }

  // Resolves when the line is over, to the name of the trouble if it could not be said.
  async say(text, rate, volume) {
    await listed;
    const voice = bestVoice();
    if (!voice) return "noVoice";
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate, volume: Math.min(1, volume) });
    const line = { utterance, begun: false, doubtful: this.#failed, ...Promise.withResolvers() };
    const giveUp = () => {
      line.resolve(!line.begun);
      synthesis.cancel();
    };
    const timers = [setTimeout(() => line.begun || giveUp(), BEGINNING_MS), setTimeout(giveUp, BEGINNING_MS + (LETTER_MS * text.length) / rate)];
    utterance.onstart = () => { line.begun = this.#hasSpoken = true; };
    utterance.onend = () => line.resolve(false);
    utterance.onerror = ({ error }) => line.resolve(!["interrupted", "canceled"].includes(error));
    this.#line = line;
    synthesis.speak(utterance);
    this.#failed = await line.promise;
    timers.forEach(clearTimeout);
    this.#line = undefined;
    return this.#failed ? "voiceFailed" : undefined;
  }

  hush() {
    if (!this.#line) return;
    synthesis.cancel();
    this.#line.resolve(false);
  }

  async cue(name, gain) {
    const context = this.#context;
    this.#cues[name] ??= fetch(`${name}.wav`).then((reply) => reply.arrayBuffer()).then((bytes) => context.decodeAudioData(bytes));
    // A cue that cannot be played is no loss, but one that was held back would come out later with all the others.
    const buffer = await this.#cues[name].catch(() => { delete this.#cues[name]; });
    if (!buffer || context.state !== "running") return;
    const sound = new AudioBufferSourceNode(context, { buffer });
    sound.connect(new GainNode(context, { gain })).connect(context.destination);
    sound.start();
  }
}
