import { render } from "preact";
import { openSnapshot } from "../snapshot/world.ts";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/try.css";
import "./styles/locks.css";
import "./styles/context.css";
import "./styles/findings.css";

const snapshot = JSON.parse(document.getElementById("snapshot")?.textContent ?? "");
render(<App world={openSnapshot(snapshot)} />, document.getElementById("lab") ?? document.body);
