import { render } from "preact";
import { openSnapshot } from "../snapshot/world.ts";
import { App } from "./app.tsx";
import { embeddedSnapshot } from "./data.ts";
import "./styles/base.css";
import "./styles/try.css";
import "./styles/locks.css";
import "./styles/context.css";
import "./styles/findings.css";
import "./styles/review.css";

// The snapshot follows this script in the document.
addEventListener("snapshot", () =>
  render(<App world={openSnapshot(embeddedSnapshot())} />, document.getElementById("lab") ?? document.body),
);
