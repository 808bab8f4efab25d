export { group as groupBy } from "d3-array";
