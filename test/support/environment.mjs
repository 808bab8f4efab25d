// Jest's Node environment, without two costs that it has on Node 20.
import { AsyncLocalStorage } from "node:async_hooks";
import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

// Jest makes one of these for each test file and never disables it, and every later promise pays for all of them.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storages.add(this);
  return run.apply(this, args);
};

export default class extends TestEnvironment {
  constructor(config, context) {
    // The stock context sends every read of a global, such as `Math`, through a native interceptor and a proxy, which
    // makes hot loops many times slower. Jest has no option for an ordinary global object.
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    try {
      super(config, context);
    } finally {
      vm.createContext = createContext;
    }
  }

  async teardown() {
    await super.teardown();
    for (const storage of storages) storage.disable();
    storages.clear();
  }
}
