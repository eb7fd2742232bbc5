"""Model-written sentences with the mistakes that translators make: false friends, wrong senses and literal idioms.

Each has `[wrong|right]` in one place. Nothing is trained or calibrated on them.
"""

import re
from collections.abc import Iterator

from training.corpus import Passage

_CHOICE = re.compile(r"\[(?P<wrong>.+)\|(?P<right>.+)\]")
_SENTENCES = {
    "en": """
        The doctor took an X-ray and told her that the [doll|wrist] was broken in two places.
        Children's skin is very [sensible|sensitive] to the sun, so use a strong cream.
        More than two hundred people [assisted|attended] the conference in Madrid last week.
        He has worked in a shoe [fabric|factory] since he left school at sixteen.
        You will [become|receive] an email as soon as your order has been shipped.
        Save the document in a new [carpet|folder] before you close the program.
        The song was a great [exit|success] and stayed in the charts for months.
        Turn off the [crane|tap] while you brush your teeth to save water.
        We sat on a wooden [bank|bench] in the park and ate our sandwiches.
        If you forget your password, click the link to [restitute|reset] it.
        The company had to [licence|dismiss] forty workers after losing its main customer.
        Take one [compressed|tablet] twice a day with a glass of water.
        The museum is closed on Mondays and public [parties|holidays] throughout the year.
        She speaks three [idioms|languages] fluently and is learning a fourth.
        Please [open|turn on] the light, because it is too dark to read in here.
        I cannot believe that story, and I think you are [taking my hair|pulling my leg] again.
        The new roof cost us [an eye of the face|a fortune], but it no longer leaks.
        I will [press my thumbs|keep my fingers crossed] for you during tomorrow's exam.
        Write your name at the top of each [leaf|sheet] of paper before you begin.
        Replace the [pile|battery] when the remote control stops working.
    """,
    "de": """
        Nach der Bestellung [werden|erhalten] Sie eine Bestätigung per E-Mail.
        Zu ihrem Geburtstag haben wir ihr ein schönes [Gift|Geschenk] mitgebracht.
        Klicken Sie auf die Schaltfläche, um die Datei auf der Festplatte zu [sparen|speichern].
        Drücken Sie einen beliebigen [Schlüssel|Knopf], um das Gerät wieder einzuschalten.
        Die Batterie muss vor dem ersten Gebrauch vollständig [berechnet|aufgeladen] werden.
        Im [Brunnen|Frühling] blühen in unserem Garten die ersten Tulpen.
        Das Programm [rennt|läuft] auf allen gängigen Betriebssystemen.
        Die folgende [Tischplatte|Tabelle] zeigt die Ergebnisse der letzten drei Jahre.
        Der Arzt hat ihr die [Quittung|Verordnung] für ein starkes Schmerzmittel ausgestellt.
        Wir gingen am [Konto|Ufer] des Flusses spazieren, bis es dunkel wurde.
        Die Prüfung war [ein Stück Kuchen|ein Kinderspiel], und alle haben bestanden.
        Nimm einen Schirm mit, denn draußen regnet es [Katzen und Hunde|in Strömen].
        Der Richter verkündete den [Satz|Schuldspruch] am späten Nachmittag.
        Das Passwort muss aus mindestens acht [Charakteren|Zeichen] bestehen.
        In dieser [Pflanze|Fabrik] werden jedes Jahr zehntausend Autos gebaut.
    """,
    "es": """
        Este yogur es natural y no contiene colorantes ni [preservativos|conservantes].
        Guarde el documento en una [alfombra|carpeta] nueva antes de cerrar el programa.
        En caso de incendio, diríjase al [éxito|acceso] de emergencia más cercano.
        Pulse cualquier [llave|tecla] para continuar con la instalación.
        El juez dictó la [frase|sentencia] después de tres semanas de juicio.
        Mi abuelo trabajó treinta años en una [tela|fábrica] de automóviles.
        Haga clic en el botón para [ahorrar|guardar] los cambios en el archivo.
        La siguiente [mesa|tabla] muestra los resultados de los últimos tres años.
        La contraseña debe tener al menos ocho [personajes|caracteres] y un número.
        El examen fue [un pedazo de pastel|pan comido] y todos aprobamos.
        Lleva un paraguas, porque está lloviendo [gatos y perros|a cántaros].
        Mi hermano sabe [jugar|tocar] el piano desde que tenía cinco años.
        Encendió la vela con un [partido|fósforo] y apagó las luces.
        Nuestro equipo de [aguante|soporte] técnico responde en menos de un día.
        Debe [cobrar|cargar] la batería por completo antes de usar el teléfono.
    """,
    "zh": """
        请点击这个按钮，把文件[拯救|保存]到您的电脑上。
        下面的[桌子|表格]列出了过去三年的销售数据。
        密码必须至少包含八个[角色|字符]和一个数字。
        第一次使用之前，请先给电池[收费|充电]八个小时。
        这个程序可以在所有常见的操作系统上[跑步|运行]。
        这家[植物|工厂]每年生产一万多辆汽车。
        他们沿着河的[银行|岸边]散步，一直走到天黑。
        请按任意[钥匙|按键]继续安装这个软件。
        这次考试对他来说是[一块蛋糕|小菜一碟]，他很快就做完了。
        法官在下午宣布了对被告的[句子|判决]。
        他从五岁起就开始学习[玩耍|弹奏]钢琴了。
        请在安装新的打印机[司机|驱动]之后重新启动电脑。
        他用一根[比赛|火柴]点燃了桌上的蜡烛。
        我们已经在这家酒店[书籍|预订]了两个房间。
        这个箱子很[明亮|轻便]，一个孩子也能拿得动。
    """,
    "ja": """
        このボタンをクリックして、ファイルをパソコンに[救助|保存]してください。
        次の[食卓|一覧]は、過去三年間の売上を示しています。
        パスワードは八[性格|文字]以上で設定してください。
        初めて使う前に、電池を完全に[請求|充電]してください。
        この[植物|工場]では、毎年一万台の自動車を生産しています。
        私たちは暗くなるまで川の[銀行|土手]を散歩しました。
        プリンターの[運転手|ドライバー]をインストールしてから再起動してください。
        裁判官は午後、被告に[文章|判決]を言い渡しました。
        彼は[試合|マッチ]でテーブルの上のろうそくに火をつけました。
        今回の試験は彼にとって[ケーキの一切れ|朝飯前]だったので、すぐに終わりました。
        ご[命令|注文]の商品は、三日以内に発送いたします。
        このプログラムは、主要な環境で問題なく[走行|動作]します。
        メールの[科目|件名]には、お名前と会員番号を書いてください。
        音楽が聞こえないときは、スピーカーの[体積|音量]を上げてください。
        駐車違反をすると、一万円の[元気|罰金]を払わなければなりません。
    """,
    "ko": """
        이 버튼을 눌러 파일을 컴퓨터에 [구조하세요|저장하세요].
        다음 [식탁은|표는] 지난 삼 년 동안의 매출을 보여 줍니다.
        비밀번호에는 특수 [성격이|문자가] 하나 이상 들어가야 합니다.
        처음 사용하기 전에 배터리를 완전히 [청구하세요|충전하세요].
        이 [식물에서는|공장에서는] 해마다 자동차 만 대를 생산합니다.
        우리는 어두워질 때까지 강의 [은행을|둑을] 따라 걸었습니다.
        프린터 [운전사를|드라이버를] 설치한 다음 컴퓨터를 다시 시작하세요.
        판사는 오후에 피고인에게 [문장을|판결을] 선고했습니다.
        그는 [경기로|성냥으로] 식탁 위의 초에 불을 붙였습니다.
        이번 시험은 그에게 [케이크 한 조각이었기|식은 죽 먹기였기] 때문에 금방 끝났습니다.
        [명령하신|주문하신] 상품은 사흘 안에 배송해 드립니다.
        이 프로그램은 모든 운영 체제에서 문제없이 [달립니다|실행됩니다].
        소리가 들리지 않으면 스피커의 [부피를|음량을] 높여 보세요.
        동생은 다섯 살 때부터 피아노를 [놀았습니다|쳤습니다].
        설치를 계속하려면 아무 [열쇠나|키나] 누르세요.
    """,
}


def mistakes(language: str) -> Iterator[tuple[Passage, Passage]]:
    """Each sentence with its mistake, and without."""
    for line in _SENTENCES.get(language, "").strip().splitlines():
        before, wrong, right, after = _CHOICE.split(line.strip())
        correct = Passage(language, "mistakes", line, before + right + after)
        yield correct.swapped({(len(before), len(before) + len(right)): wrong}), correct
