"""Lists the words that settle what the shape of a line leaves open. A list can be read without any of them."""
# ruff: noqa: RUF001

import re


def _any_of(words: str) -> re.Pattern[str]:
    """Return a pattern for any one of some words, in which * stands for any ending."""
    return re.compile("|".join(word.replace("*", ".*") for word in words.split()), re.IGNORECASE)


DISK = _any_of(
    "dis[kcq]* dysk* dis[ck]o ring* plate* piece* block* slice* *scheibe* schijf* skiv* kiek* krąż* korong* anneau"
    " đĩa cakram piring* диск* кольц* кільц* блин* δίσκ* דיסק* טבעת *قرص دیسک डिस्क 盘 盤 号 號 円 圆 番 원 반 번"
)
STEP = _any_of("step* move no paso* passo* schritt* zug étape etape stap krok* adım bước шаг* ход* крок* 步 次 回 手")
DEPTH = _any_of("depth level time* ms call* remaining left total")
ONE_PIECE = _any_of("dis[kc]o? disque ring plate scheibe 个 個 枚 개")  # After a 1 that counts disks and names none.

# Words that come before the peg they mark, and words that come after it.
FROM = _any_of(
    "from source src von vom de del desde da dal dalla do depuis van från fra z ze dari từ из с со з від 从 從 由 من از"
)
TO = _any_of(
    "to onto into target dest* dst nach zu zum auf vers sur hacia para naar till til na ke đến sang на в к"
    " 到 至 إلى الى به"
)
FROM_AFTER = _any_of("か 에서 से [dt][ae]n r[óő]l")
VIA = _any_of("via using with through by aux* spare temp* helper über mit usando через 借 助 经 过")

# What a line that was typed by hand may say around a move.
PLAIN = _any_of("move* dis[kc] from to the peg rod step first then next now and last* finally")
HEADING = re.compile(r"\b(?:dis[kc]s|moves|steps|rings|total|enter|number|solving|solution|hanoi)\b", re.IGNORECASE)
CALL = re.compile(r"\d dis[kc]s\b|\d dis[kc]\(s\)|\b(?:hanoi|call|calling)\b(?![.:\]])", re.IGNORECASE)

# Names that say which peg is meant: the left one or source, the middle one or spare, and the right one or target.
ROLES = (
    _any_of(
        "left* first source* src start* beg* from init* orig* ini[cz]* fu?e?onte d[ée]part d[ée]but quell* anfang links"
        " izq* gauche esquerd* sinistr* sorgente lew* vasem* kaynak asal awal bron лев* исход* источ* начал* перв*"
        " 左* 起* 源* 始* 출발* 시작* 왼*"
    ),
    _any_of(
        "mid* second cent* aux* spare help* te?mp* via inter* using buf* extra other work* apo[yi]o medio meio milieu"
        " ausil* appoggio hilf* mitte* zwischen* ablage hulp* pomoc* środ* kesk* yardımcı bantu средн* вспом* промеж*"
        " втор* 中* 辅* 輔* 補* 作業* 보조* 중간* 가운데*"
    ),
    _any_of(
        "right* third dest* dst target* end* goal to fin* last ziel* rechts derech* droite direit* arriv* cible doel*"
        " cel praw* oike* hedef tujuan прав* цел* конеч* трет* 右* 目* 终* 終* 도착* 목* 오른*"
    ),
)
