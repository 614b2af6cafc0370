"""What the tests of the site do again and again."""

import json
import os
import shutil

import msgspec
from playwright.sync_api import expect

from simulation import phone
from tests.screens.pages import Hand
from website.build import RELEASE
from website.packs import files_in, write_pack

STORED = """() => new Promise((resolve) => {
  indexedDB.open("gofish").onsuccess = ({ target: { result: database } }) => {
    const files = database.transaction("files").objectStore("files");
    const [paths, contents] = [files.getAllKeys(), files.getAll()];
    contents.onsuccess = () => {
      database.close();
      const texts = contents.result.map((bytes) => new TextDecoder().decode(bytes));
      resolve(Object.fromEntries(paths.result.map((path, at) => [path, texts[at]])));
    };
  };
})"""


def start(page, link):
    phone.start(page, link)
    return Hand(page)


def deal(hand):
    hand.name("Maya", "Leo")
    hand.tap("Deal")
    hand.sees("Maya", "It's your turn")


def notices(page, *causes, gone=()):
    """Waits until there is a notice that begins with each of `causes`, and none that begins with any of `gone`."""
    page.wait_for_function(
        """([causes, gone]) => {
          const { notices } = orders.findLast(([name]) => name === "show")[1];
          const has = (cause) => notices.some((text) => text.startsWith(cause));
          return causes.every(has) && !gone.some(has);
        }""",
        arg=[causes, gone],
    )
    if causes:
        expect(page.locator("#notices")).to_contain_text(phone.shown(page)["notices"][-1][:12])


def another_release(site, folder, **packs):
    """Copies the site with other files in some packs. Files for the page are added to those that it has."""
    shutil.copytree(site, folder, copy_function=os.link)
    release = json.loads((site / RELEASE).read_bytes())
    if "page" in packs:
        packs["page"] = {name: (site / name).read_bytes() for name in release["packs"]["page"]["files"]} | packs["page"]
    (fresh := folder.with_name(f"{folder.name}-pieces")).mkdir()
    release["packs"] |= {name: write_pack(files, fresh) for name, files in packs.items()}
    changed = {f"pieces/{name}": piece for name, piece in files_in(fresh).items()} | packs.get("page", {})
    for name, contents in (changed | {RELEASE: msgspec.json.encode(release | {"id": folder.name})}).items():
        (folder / name).unlink(missing_ok=True)  # It may be a link to the real site's file.
        (folder / name).write_bytes(contents)
    return folder
