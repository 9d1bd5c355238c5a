"""Check that the hashlife of another Python serves a page that works. usage: installed.py PYTHON"""

import sys

from driving import chromium, serving, settle

if __name__ == "__main__":
    with serving("gosper-gun", python=sys.argv[1]) as server, chromium() as browser:
        page = browser.new_page()
        page.goto(server.address)
        settle(page)
        assert page.get_by_label("Population", exact=True).inner_text() == "36"
        assert page.get_by_label("The pattern", exact=True).bounding_box()["height"] > 500
