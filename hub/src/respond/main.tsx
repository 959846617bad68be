import { client, mount } from "../page";
import "../style/theme.css";
import { reportHeightOf } from "./frame";
import { openForm } from "./open";
import { Page } from "./Page";
import "./respond.css";
import "./print.css";
import { firstScreen, type Screen } from "./screens";

const load = (): Promise<Screen> => openForm(client).then(firstScreen);

reportHeightOf(document.getElementById("root") as HTMLElement);
// Another link to the same form differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
mount(<Page load={load} />);
