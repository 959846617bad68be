import base64
import hashlib
import json

import pytest
from playwright.async_api import expect

from tests.browser.steps import PHONE, button, check_screen, check_widths, choose, pick_file, see
from tests.browser.test_builder import element, group, outlined, preview, saved_draft
from tests.support.api import FORM
from tests.support.pictures import png

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOGO = b"""<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40">
<rect width="120" height="40" fill="teal"/></svg>"""
WIDE_JPEG = """() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4800, height: 1200 });
    canvas.getContext("2d").fillRect(0, 0, 4800, 1200);
    return canvas.toDataURL("image/jpeg").split(",")[1];
}"""
SHOWS_WIDTHS = """wanted => String([...document.querySelectorAll(".sd-root-modern img")]
    .map(image => image.naturalWidth)) === String(wanted)"""


async def upload(scope, label, name, media_type, content):
    file = {"name": name, "mimeType": media_type, "buffer": content}
    await group(scope, label).locator("input[type=file]").set_input_files(file)


async def uploaded(scope, label, *file):
    await upload(scope, label, *file)
    await expect(group(scope, label).get_by_role("img", name=label)).to_be_visible()


async def test_uploaded_pictures_reach_the_respondents_of_a_copy(api, hub, new_page, server):
    picker = {"type": "imagepicker", "name": "pet", "choices": ["cat"]}
    form = await api.create_form({"elements": [{"type": "image", "name": "map"}, picker]}, "Zoo")
    await hub.goto(f"{server.url}/forms/{form['id']}/edit")
    jpeg = base64.b64decode(await hub.evaluate(WIDE_JPEG))
    place = b"Taken at 59.91 N, 10.75 E"
    photo = jpeg[:2] + b"\xff\xfe" + (len(place) + 2).to_bytes(2) + place + jpeg[2:]

    await outlined(hub, "Untitled form").click()
    await upload(element(hub), "Logo", "logo.png", "image/png", b"%PDF-1.7")
    await see(group(element(hub), "Logo"), "This isn't a PNG")
    await uploaded(element(hub), "Logo", "logo.svg", "image/svg+xml", LOGO)
    await outlined(hub, "map").click()
    await uploaded(element(hub), "Image or video", "map.jpg", "image/jpeg", photo)
    await outlined(hub, "pet").click()
    await uploaded(element(hub), "Image of choice 1", "cat.png", "image/png", png(60, 40))
    draft = await saved_draft(api, hub, form)
    await expect(preview(hub).locator("img")).to_have_count(3)
    await check_widths(hub, "pictures")
    assert place not in (await api.http.get(draft["elements"][0]["imageLink"])).content

    await hub.goto(f"{server.url}/forms/{form['id']}/edit?view=theme")
    await uploaded(hub, "Background picture", "sky.png", "image/png", png(9, 9, (180, 210, 240)))
    await check_widths(hub, "pictures-theme")
    await button(hub, "Save as a new theme").click()
    await expect(button(hub, "Discard")).to_have_count(0)
    await choose(hub, "Zoo", "Duplicate")
    await button(hub, "Duplicate form").click()
    await expect(hub.get_by_role("heading", level=1)).to_have_text("Copy of Zoo")
    copy_id = hub.url.split("/")[-2]
    copy = await api.succeed("publishForm", "form", FORM, id=copy_id, isPublic=True)
    theme = (await api.query("query($id: ID!) { form(id: $id) { theme } }", id=copy_id))["theme"]

    phone = await new_page(**PHONE)
    async with phone.expect_response(f"{server.url}/{theme['backgroundImage']}") as background:
        await phone.set_content(f'<iframe src="{copy["url"]}" width="340" height="700"></iframe>')
    assert (await background.value).ok
    await phone.frames[1].wait_for_function(SHOWS_WIDTHS, arg=[120, 2400, 60])
    await phone.goto(copy["url"])
    await phone.wait_for_function(SHOWS_WIDTHS, arg=[120, 2400, 60])
    await check_screen(phone, "pictures-respondent")


async def test_a_file_whose_pictures_outgrow_a_request_is_imported(api, hub, server):
    pictures = [png(width).ljust(4 << 20) for width in (1, 2)]
    names = [f"{hashlib.sha256(picture).hexdigest()}.png" for picture in pictures]
    elements = [{"type": "image", "name": name, "imageLink": f"images/{name}"} for name in names]
    file = {
        "format": "formgate.form",
        "name": "Gallery",
        "definition": {"elements": elements},
        "images": {n: base64.b64encode(p).decode() for n, p in zip(names, pictures, strict=True)},
    }
    await hub.goto(f"{server.url}/forms/new")
    await hub.get_by_text("Import a file").click()
    await pick_file(hub, "gallery.json", json.dumps(file).encode())
    await button(hub, "Create form").click()

    await expect(hub.get_by_role("heading", level=1)).to_have_text("Gallery")
    assert [(await api.http.get(f"images/{name}")).content for name in names] == pictures
