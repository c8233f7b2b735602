"""The real content filter, with pages that hang it, kill it or exhaust its memory."""

import os
import re

from anchorline.content_filter.transform import ContentFilter


class HazardousFilter(ContentFilter):
    def apply(self, page, outbox):
        super().apply(page, outbox)
        if page.body == b"hang":
            re.match(r"(a+)+$", "a" * 60 + "b")
        elif page.body == b"die":
            os._exit(1)
        elif page.body == b"swell":
            bytearray(3 * 2**30)


def hazardous_filter():
    return HazardousFilter()
