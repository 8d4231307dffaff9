"""Everyday words for the synthetic voices, which say them in random order."""

ESPEAK_VOICES = {"zh": "cmn-latn-pinyin", "en": "en-us", "fr": "fr", "it": "it", "ja": "ja", "ko": "ko", "es": "es"}

# espeak-ng reads Mandarin from pinyin, and Japanese from kana.
WORDS = {
    "zh": "wan3shang4 hao3 wo3men5 man4man4 du2 yi4ben3 shu1 chuang1hu5 wai4mian4 xia4yu3 yue4liang4 hen3 an1jing4 "
    "qing3 bi4shang4 yan3jing1 shui4jiao4 xiao3mao1 hua1yuan2 he1cha2 ming2tian1 gu4shi4 peng2you3 wen1nuan3 "
    "sen1lin2 xing1xing1 qing1qing1 shuo1hua4 da4hai3 dong1tian1 fang2jian1 hu1xi1 xi3huan1 ting1jian4",
    "en": "good evening we slowly read a book window outside rain the moon very quiet please close your eyes sleep "
    "kitten garden drinking tea tomorrow story friend warm forest stars softly talking ocean winter room breathe",
    "fr": "bonsoir nous lisons lentement un livre fenêtre dehors pluie la lune très calme fermez vos yeux dormir "
    "chaton jardin boire du thé demain histoire amie chaude forêt étoiles doucement parler océan hiver chambre",
    "it": "buonasera noi leggiamo lentamente un libro finestra fuori pioggia la luna molto tranquilla chiudi gli occhi "
    "dormire gattino giardino bere domani storia amica calda foresta stelle piano parlare oceano inverno stanza",
    "ja": "こんばんは わたしたち ゆっくり ほんを よみます まどの そとに あめが つきは とても しずかです めを とじて "
    "ねむる こねこ にわで おちゃを あした ものがたり ともだち あたたかい もりの ほしが そっと はなす うみ ふゆ へや",
    "ko": "안녕하세요 우리는 천천히 책을 읽어요 창문 밖에 비가 달은 아주 조용해요 눈을 감고 잠을 고양이 정원에서 차를 "
    "내일 이야기 친구 따뜻한 숲속 별들이 살며시 말해요 바다 겨울 방에서 숨을 쉬어요",
    "es": "buenas noches leemos despacio un libro ventana afuera lluvia la luna muy tranquila cierra los ojos dormir "
    "gatito jardín beber mañana historia amiga cálida bosque estrellas suavemente hablar océano invierno cuarto",
}
