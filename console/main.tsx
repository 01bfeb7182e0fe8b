import "./styles/base.css";
import "./styles/layout.css";
import "./styles/catalog.css";
import "./styles/editor.css";
import "./styles/table.css";
import "./styles/views.css";
import { render } from "preact";
import { call, failureOf } from "./api.ts";
import { App } from "./app.tsx";
import { acceptDrops } from "./catalog/import.tsx";
import { keepNotes } from "./editor/notes.ts";
import { cancel, followEngine, setup } from "./state.ts";
import { Problem } from "./ui/parts.tsx";

const page = document.getElementById("page") as Element;

call("setup", {}).then(
  (given) => {
    setup.value = given;
    keepNotes(given);
    render(<App setup={given} />, page);
    acceptDrops();
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "." && (ctrlKey || metaKey) && cancel());
    void followEngine();
  },
  (error) => render(<Problem failure={failureOf(error)} />, page),
);
