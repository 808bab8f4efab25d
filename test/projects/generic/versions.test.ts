import { expect, test } from "@jest/globals";
import { analyzeText } from "../../../src/analysis/analyze.ts";
import { projects } from "../../../src/projects/index.ts";

const WIDGET = { owner: "oakmoor", name: "go-widget", packages: ["example.com/gizmo/v2"] };

test.each([
  ["### Version\n\n1.2.4", "1.2.4"],
  ["### Widget version\n\n```\nv1.2\n```", "1.2.0"],
  ["### What version of widget are you using?\n\nv1.2.4-rc1", "1.2.4-rc1"],
  ["- **Version:** 1.2.4\n- Platform: Ubuntu 22.04.3", "1.2.4"],
  ["$ widget --version\nwidget version 1.2.4 (abc1234, built with go1.21.3)", "1.2.4"],
  ["widget v0.42.3+extended linux/amd64", "0.42.3"],
  ["require (\n\tgithub.com/pkg/errors v0.9.1\n\texample.com/gizmo/v2 v2.1.0\n)", "2.1.0"],
  ['"widget": "^1.4.0",', "1.4.0"],
  ["widget==1.4.0", "1.4.0"],
  ["$ java -jar widget-3.1.0.jar", "3.1.0"],
  ["I am running v1.2.4 on my laptop.", "1.2.4"],
  ["It worked in 1.2.3, but after upgrading to 1.2.4 it dies.", "1.2.4"],
  ["I use version 1.1 at home.\n### Version\n1.2.4", "1.2.4"],
  ["go version go1.21.3 linux/amd64", null],
  ["### Go version\n\n1.21.3", null],
  ["### Version\n\nGo 1.21.3, Ubuntu 22.04", null],
  ["I am using Docker version 24.0.7 with grpc v1.60.0.", null],
  ["I am on 1.21.3 of Go.", null],
  ["It is slow, with 2.5 seconds for a call to 10.0.0.1.", null],
  ["This was fixed in v1.3.0, and needs >= 1.2.0.", null],
  ["### Version\n<!-- such as 1.0.0 -->\n### What happened\n1.5.0 files", null],
])("%j shows the project's version as %s", (text, version) => {
  expect(projects.projectVersion(analyzeText(text), WIDGET)).toBe(version);
});
