// What one run keeps on this device. Runs are told apart by the study's address and their token.

const STUDY = `explainlab ${new URL(".", location).pathname} `;

export class Shelf {
  constructor(id) {
    this.id = id;
    this.prefix = `${STUDY}${id} `;
  }

  static of(token) {
    return new Shelf(token.slice(0, 10));
  }

  // Those of the people who used this browser before.
  others() {
    const ids = new Set(namesAfter(STUDY).map((name) => name.split(" ")[0]));
    return [...ids].filter((id) => id !== this.id).map((id) => new Shelf(id));
  }

  names() {
    return namesAfter(this.prefix);
  }

  get(name) {
    try {
      return JSON.parse(storage()[this.prefix + name]);
    } catch {
      return undefined;
    }
  }

  // Where storage is blocked or full, the page carries on from memory.
  set(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {}
  }

  remove(name) {
    delete storage()[this.prefix + name];
  }

  clear() {
    for (const name of this.names()) this.remove(name);
  }

  // Notes let a reloaded page put one step back as it was: a draft, a deadline, the trial's answers,
  // and what was done to the stimulus.
  notes(step) {
    const kept = this.get("notes");
    return kept?.step === step ? kept : {};
  }

  note(step, more) {
    this.set("notes", { ...this.notes(step), ...more, step });
  }

  dropNotes() {
    this.remove("notes");
  }
}

function namesAfter(prefix) {
  const keys = Object.keys(storage()).filter((key) => key.startsWith(prefix));
  return keys.map((key) => key.slice(prefix.length));
}

function storage() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}
