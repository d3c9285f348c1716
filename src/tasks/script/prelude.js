// What every script finds around it. `ask` is the only way out of the engine.
(function (ask) {
  const call = (operation, text, given) => JSON.parse(ask(operation, String(text), JSON.stringify(given ?? {})));
  const named = (given) => Object.fromEntries(Object.entries(given ?? {}).map(([key, value]) => [key, String(value)]));

  globalThis.world = {
    holds: (condition, given) => call("holds", condition, named(given)),
    all: (condition, given) => call("all", condition, named(given)),
    get: (path, given) => call("all", path + ".$found_", named(given))[0]?.found_,
    apply: (effects, given) => void call("apply", effects, named(given)),
  };
  globalThis.print = globalThis.println = () => {};

  Math.random = () => call("random", "");
  const now = Date.UTC(2000, 0, 1, 12);
  Date.now = () => now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: (Plain) => new Plain(now).toUTCString(),
    construct: (Plain, parts, Kind) => Reflect.construct(Plain, parts.length ? parts : [now], Kind),
  });
  for (const unrepeatable of ["performance", "WeakRef", "FinalizationRegistry"]) delete globalThis[unrepeatable];

  const java = (name) => {
    throw Object.assign(new Error(name), { name: "Java" });
  };
  const only = (path, members) =>
    new Proxy(members, { get: (own, key) => (key in own || typeof key != "string" ? own[key] : java(path + "." + key)) });
  for (const name of ["Packages", "Java", "java", "javax", "com", "org", "JavaImporter", "importPackage", "importClass"]) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { get: () => java(name), set, configurable: true });
  }
  // Disco's models word the members of an enumeration through this.
  globalThis.edu = only("edu", { wpi: only("edu.wpi", { disco_helper: { toString: (words) => words } }) });
  globalThis.$disco = only("$disco", { addTop: (task) => void call("goal", task) });

  const plan = ([repeat, ...above]) =>
    only("$plan", {
      getRepeatStep: () => repeat,
      getParent: () => (above.length ? plan(above) : null),
      add: (task) => void call("step", task),
    });

  // Objects in slots stay here, and the game holds their numbers.
  const [objects, numbers] = [[], new Map()];
  const keep = (object) => numbers.get(object) ?? (numbers.set(object, objects.length), objects.push(object) - 1);
  const copy = (it) => {
    if (typeof it.clone == "function") return it.clone();
    return Array.isArray(it) ? [...it] : Object.assign(Object.create(Object.getPrototypeOf(it)), it);
  };
  Object.defineProperty(globalThis, "$$", { value: Object.freeze({ keep, kept: (at) => objects[at], copy, plan }) });
})
