"""Made-up prose, and a PDF that holds some."""

from random import Random


def prose(seed, words=300):
    random = Random(seed)
    return [f"w{random.randrange(5000)}" for _ in range(words)]


def edited(words, start, end):
    return [*words[:start], *prose(f"edit{start}", end - start), *words[end:]]


def page(words, more=""):
    return f"<p>{' '.join(words)} {more}"


def pdf(title, text, label, href):
    stream = f"BT /F 12 Tf 20 150 Td ({text}) Tj 0 -100 Td ({label}) Tj ET"
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>
/Annots[<</Type/Annot/Subtype/Link/Rect[15 40 300 70]/A<</S/URI/URI({href})>>>>]>> endobj
4 0 obj <</Length {len(stream)}>> stream
{stream}
endstream endobj
5 0 obj <</Title({title})>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>
%%EOF""".encode()
