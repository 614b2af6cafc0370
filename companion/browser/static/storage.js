// Mirrors gofish's home folder in IndexedDB, with a record for each file: its path, and its bytes.
// The files are the same as on a computer, and each carries its own format version.

const [DATABASE, FILES] = ["gofish", "files"];
const PATIENCE_MS = 5000; // Safari's database sometimes never answers.
const RETRY_MS = 5000;

function outcomeOf(start) {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The database did not answer.")), PATIENCE_MS);
    start(resolve, reject);
  });
}

export class Storage {
  #FS;
  #home;
  #complain;
  #database;
  #stored = new Map(); // This has the size and the time of each file, as it was when it was last stored.
  #restored = false;
  #failing = false;

  // `complain` takes a topic, and the name of its trouble or nothing.
  constructor(FS, home, complain) {
    [this.#FS, this.#home, this.#complain] = [FS, home, complain];
    FS.mkdirTree(home);
  }

  async restore() {
    const read = () => this.#transact("readonly", (files) => [files.getAllKeys(), files.getAll()]);
    try {
      const [paths, contents] = await read().catch(read);
      paths.result.forEach((path, index) => {
        this.#FS.mkdirTree(`${this.#home}/${path}`.replace(/\/[^/]*$/, ""));
        this.#FS.writeFile(`${this.#home}/${path}`, contents.result[index]);
      });
      this.#stored = new Map(this.#stamps());
      this.#restored = true;
    } catch {
      this.#complain("saved-game", "unread");
    }
  }

  // Resolves once every change is on the device. While the device is refusing them, play does not wait.
  async save() {
    if (!this.#failing) await this.#keepTrying();
  }

  async #keepTrying() {
    try {
      await this.#storeChanges();
      if (this.#failing) this.#complain("disk");
      this.#failing = false;
    } catch (error) {
      this.#complain("disk", error?.name === "QuotaExceededError" ? "full" : "unsaved");
      this.#failing = true;
      setTimeout(() => this.#keepTrying(), RETRY_MS);
    }
  }

  async #storeChanges() {
    // A file that could not be read must not be written over. A new game cannot do that, since it has a name of its own.
    const now = new Map([...this.#stamps()].filter(([path]) => this.#restored || path.startsWith("games/")));
    const changed = [...new Set([...now.keys(), ...this.#stored.keys()])].filter((path) => now.get(path) !== this.#stored.get(path));
    const contents = changed.map((path) => now.has(path) && this.#FS.readFile(`${this.#home}/${path}`));
    if (changed.length) {
      await this.#transact("readwrite", (files) => changed.map((path, index) => (contents[index] ? files.put(contents[index], path) : files.delete(path))));
    }
    this.#stored = now;
  }

  // A lock is left out, since it must not outlive the tab that holds it.
  * #stamps(folder = "") {
    for (const name of this.#FS.readdir(`${this.#home}/${folder}`).filter((each) => !/^\.\.?$|\.lock$/.test(each))) {
      const { mode, size, mtime } = this.#FS.stat(`${this.#home}/${folder}${name}`);
      if (this.#FS.isDir(mode)) yield* this.#stamps(`${folder}${name}/`);
      else yield [`${folder}${name}`, `${size} ${Number(mtime)}`];
    }
  }

  // A connection can be lost while a phone sleeps, so a failure on an old one gets a second try on a new one.
  async #transact(mode, work) {
    const wasOpen = Boolean(this.#database);
    try {
      this.#database ??= await this.#open();
      return await outcomeOf((resolve, reject) => {
        const transaction = this.#database.transaction(FILES, mode, { durability: "strict" });
        const requests = work(transaction.objectStore(FILES));
        transaction.oncomplete = () => resolve(requests);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      this.#database?.close();
      this.#database = undefined;
      if (!wasOpen) throw error;
      return this.#transact(mode, work);
    }
  }

  #open() {
    return outcomeOf((resolve, reject) => {
      const request = indexedDB.open(DATABASE);
      request.onupgradeneeded = () => {
        request.result.createObjectStore(FILES);
        // The files that were there are not put back, since their owner may have meant to be rid of them.
        if (this.#stored.size) this.#complain("evicted", "wiped");
      };
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }
}
