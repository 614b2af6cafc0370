// Speaks with one of the device's own voices, and plays the cues.

const LISTING_MS = 2000; // A browser may take this long to list its voices.
// Some browsers never report the end of a line, so it is taken to have ended after this long.
const LONGEST = { ms: 5000, msPerLetter: 120 };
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

  // This must be made during a tap, since Safari lets a page speak only if its first line began in one.
  constructor(context) {
    this.#context = context;
    const voice = bestVoice();
    // An empty line would do for Safari, but after one Chromium on Linux never speaks again.
    if (voice) synthesis.speak(Object.assign(new SpeechSynthesisUtterance("."), { voice, volume: 0 }));
  }

  get speaking() {
    return Boolean(this.#line);
  }

  // Resolves when the line is over, to the name of the trouble if it could not be said.
  async say(text, rate, volume) {
    await listed;
    const voice = bestVoice();
    if (!voice) return "noVoice";
    const line = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate, volume: Math.min(1, volume) });
    let [timer, begun] = [undefined, false];
    const trouble = await new Promise((resolve) => {
      this.#line = { line, resolve };
      line.onstart = () => { begun = true; };
      line.onend = () => resolve();
      line.onerror = ({ error }) => resolve(!["interrupted", "canceled"].includes(error) && "voiceFailed");
      timer = setTimeout(() => {
        resolve(!begun && "voiceFailed");
        synthesis.cancel();
      }, (LONGEST.ms + LONGEST.msPerLetter * text.length) / rate);
      synthesis.speak(line);
    });
    clearTimeout(timer);
    this.#line = undefined;
    return trouble;
  }

  hush() {
    if (!this.#line) return;
    synthesis.cancel();
    this.#line.resolve();
  }

  async cue(name, gain) {
    const context = this.#context;
    this.#cues[name] ??= fetch(`${name}.wav`).then((reply) => reply.arrayBuffer()).then((bytes) => context.decodeAudioData(bytes));
    // A cue that cannot be played is no loss, but one that was held back would come out later with all the others.
    const buffer = await this.#cues[name].catch(() => null);
    if (!buffer || context.state !== "running") return;
    const sound = new AudioBufferSourceNode(context, { buffer });
    sound.connect(new GainNode(context, { gain })).connect(context.destination);
    sound.start();
  }
}
