// Jest's Node environment, with an ordinary global object. The stock one sends every read of a global, such as `Math`
// or `Array`, through a native interceptor and a proxy, which makes the hot loops of the product many times slower.
import vm from "node:vm";
import { TestEnvironment } from "jest-environment-node";

export default class extends TestEnvironment {
  constructor(config, context) {
    // Jest has no option for this.
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    try {
      super(config, context);
    } finally {
      vm.createContext = createContext;
    }
  }
}
