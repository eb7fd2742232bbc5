"""What `builtin` says, in the reader's language. It claims no more than it can do."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Wording:
    comment: str
    found: str
    none_found: str
    limits: str
    nothing_judged: str

    def verdict(self, notes: int) -> str:
        return (self.found.format(count=notes) if notes else self.none_found) + self.limits


_WORDINGS = {
    "en": Wording(
        comment="This wording looks odd in its context. builtin cannot say why.",
        found="Places with an odd word: {count}. ",
        none_found="No odd word found. ",
        limits="builtin only spots words that do not fit, and misses some; it does not judge meaning or style.",
        nothing_judged="Nothing was checked: builtin needs running prose to spot odd words.",
    ),
    "de": Wording(
        comment="Diese Wortwahl wirkt hier ungewöhnlich. Warum, kann builtin nicht sagen.",
        found="Stellen mit einem auffälligen Wort: {count}. ",
        none_found="Kein auffälliges Wort gefunden. ",
        limits="builtin erkennt nur unpassende Wörter, und nicht alle; Sinn und Stil beurteilt es nicht.",
        nothing_judged="Nichts wurde geprüft: builtin braucht Fließtext, um auffällige Wörter zu erkennen.",
    ),
    "es": Wording(
        comment="Esta expresión resulta extraña en su contexto. builtin no puede explicar por qué.",
        found="Pasajes con una palabra extraña: {count}. ",
        none_found="No se encontró ninguna palabra extraña. ",
        limits="builtin solo detecta palabras que no encajan, y no todas; no evalúa el sentido ni el estilo.",
        nothing_judged="No se revisó nada: builtin necesita texto corrido para detectar palabras extrañas.",
    ),
    "fr": Wording(
        comment="Ce terme semble étrange dans son contexte. builtin ne peut pas dire pourquoi.",
        found="Passages contenant un mot étrange : {count}. ",
        none_found="Aucun mot étrange n’a été trouvé. ",
        limits="builtin ne repère que les mots qui détonnent, et pas tous ; il ne juge ni le sens ni le style.",
        nothing_judged="Rien n’a été vérifié : builtin a besoin d’un texte suivi pour repérer les mots étranges.",
    ),
    "it": Wording(
        comment="Questa espressione sembra strana nel contesto. builtin non sa spiegare perché.",
        found="Punti con una parola strana: {count}. ",
        none_found="Nessuna parola strana trovata. ",
        limits="builtin individua solo le parole fuori posto, e non tutte; non valuta né il senso né lo stile.",
        nothing_judged="Non è stato controllato nulla: a builtin servono frasi intere per trovare parole strane.",
    ),
    "pt": Wording(
        comment="Esta expressão parece estranha no contexto. O builtin não sabe explicar o motivo.",
        found="Trechos com uma palavra estranha: {count}. ",
        none_found="Nenhuma palavra estranha encontrada. ",
        limits="O builtin só aponta palavras que não se encaixam, e nem todas; não avalia o sentido nem o estilo.",
        nothing_judged="Nada foi verificado: o builtin precisa de texto corrido para apontar palavras estranhas.",
    ),
    "ru": Wording(
        comment="В этом контексте выражение выглядит странно. Объяснить причину builtin не может.",
        found="Мест со странными словами: {count}. ",
        none_found="Странных слов не найдено. ",
        limits="builtin замечает только неуместные слова, и не все; смысл и стиль он не оценивает.",
        nothing_judged="Ничего не проверено: чтобы найти странные слова, builtin нужен связный текст.",
    ),
    "ko": Wording(
        comment="문맥상 어색해 보이는 표현입니다. builtin은 그 이유를 설명하지 못합니다.",
        found="어색한 단어를 {count}곳에서 찾았습니다. ",
        none_found="어색한 단어를 찾지 못했습니다. ",
        limits="builtin은 문맥에 맞지 않는 단어만 찾으며 놓치는 경우도 있습니다. 의미나 문체는 판단하지 않습니다.",
        nothing_judged="검사한 내용이 없습니다. builtin은 문장으로 된 글에서만 어색한 단어를 찾을 수 있습니다.",
    ),
    "ja": Wording(
        comment="文脈に合わない表現のようです。builtin は理由を説明できません。",
        found="不自然な語が {count} か所で見つかりました。",
        none_found="不自然な語は見つかりませんでした。",
        limits="builtin は文脈に合わない語を探すだけで、見落としもあります。意味や文体は判断しません。",
        nothing_judged="何も確認していません。builtin が不自然な語を探すには、まとまった文章が必要です。",
    ),
    "zh": Wording(
        comment="此处用词在上下文中显得不自然。builtin 无法说明原因。",
        found="发现 {count} 处用词异常。",
        none_found="未发现用词异常。",
        limits="builtin 只查找与上下文不符的词，且会有遗漏；它不评判文意或文风。",
        nothing_judged="未检查任何内容：builtin 需要成句的文字才能查找异常用词。",
    ),
}


def wording_in(language: str) -> Wording:
    """English stands in for a language that has no wording of its own."""
    return _WORDINGS.get(language, _WORDINGS["en"])
