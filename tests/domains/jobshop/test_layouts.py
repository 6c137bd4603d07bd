"""One small shop, as planners in several countries and trades would write it down."""

import pytest

from tests.tables.files import read, routes, workbook

SHOP = "A: Saw 30, Mill 60; B: Mill 90, Saw 120"
FLOW = "A: Saw 30, Mill 60; B: Saw 90, Mill 120"
ROWS = "\nA,1,Saw,30\nA,2,Mill,60\nB,1,Mill,90\nB,2,Saw,120"


def rows(header, *ends):
    """The shop's jobs and machines, each followed by one of `ends`."""
    starts = "A,Saw", "A,Mill", "B,Mill", "B,Saw"
    return "\n".join([header, *map(",".join, zip(starts, ends, strict=True))])


@pytest.mark.parametrize(
    "header",
    [
        "Auftragsnummer,Arbeitsgang,Arbeitsplatz,Bearbeitungszeit [min]",
        "Auftrags-Nr.,AG,Maschinenname,Dauer in Minuten",
        "Fertigungsauftrag,Vorgangsnr.,Maschinen-Nr.,Zeit (Min.)",
        "Orden de fabricación,Nº operación,Máquina,Tiempo de proceso (min)",
        "Nº de pedido,Secuencia,Centro de trabajo,Duración (minutos)",
        "N° OF,Phase,Poste de charge,Temps d'usinage",
        "Numéro de commande,Étape,Nom de la machine,Durée (mn)",
        "Ordem de Produção,Sequência,Máquina,Tempo de processamento",
        "Commessa,Fase,Macchina,Durata",
        "WORKORDERNO,OPSEQ,WORKCENTERID,RUNTIME",
        "job_id,operation_id,machine_id,processing_time",
        "Job #,Step #,Machine(s),Est. Time (mins)",
        "Part Number,Op No,M/C,Std Minutes",
        "Product,Task,Assigned Machine,Time Required",
        "Job,Operation Index,Machine Type,Processing Duration",
        '"Work\nOrder",Seq.,"Work\nCentre","Run time\n(minutes)"',
    ],
)
def test_headings(header):
    assert routes(read(header + ROWS).problem) == SHOP


@pytest.mark.parametrize(
    "text",
    [
        rows("Auftrag,Maschine,Dauer,Einheit", "0.5,Std", "1,Std.", "90,Min", "7200,Sek"),
        rows("Pedido,Máquina,Tiempo,Ud.", "30,minutos", "1,hora", "1.5,horas", "120,min"),
        rows("job,machine,time,UoM", "30,M", "1,H", "90,M", "2,H"),
        rows("job,machine,unit,time (min)", "pcs,30", "pcs,60", "kg,90", "pcs,120"),
        rows("job,machine,duration (min),unit", "30,", "1,h", "90,", "2,h"),
        rows("job,machine,duration (h)", "30 min", "1", "1.5", "2"),
        rows("commande,machine,durée", "30 mn", "1h", "1h30", "2 heures"),
        rows("job,machine,duration", "0:30", "01:00:00", "1:30 h", "0 days 02:00:00"),
        rows("job,machine,time,prio", "30,H", "60,H", "90,M", "120,M"),
        rows("Teil,Maschine,Rüstzeit,Stückzeit,Menge", "10,2,10", "0,6,10", ",18,5", "20,20,5"),
        rows("job,machine,setup (h),sec/pc,qty", "0.25,90,10", "0.5,180,", "1,360,5", "1,720,"),
        rows("job,machine,lot size,min per 100 pcs", "50,60", "50,120", "200,45", "200,60"),
        rows("pieza,máquina,cantidad,tiempo unitario", "10 uds,3", "10,6", "5,18", "5,24"),
        rows("pièce,poste,qté,temps par pièce", "10,3", "10,6", "5,18", "5,24"),
        rows("job,machine,setup time,processing time", "10,20", "0,60", "-,90", "20,100"),
        rows(
            "job,machine,setup,run,qty,total (min)",
            "10,2,10,30",
            "0,6,10,60",
            "0,18,5,90",
            "20,20,5,120",
        ),
        rows("job,machine,Menge,Zeit/Stk,Gesamtzeit", "10,3,30", "10,6,60", "5,18,90", "5,24,120"),
        rows("job,machine,qty,duration", "10,30", "10,60", "5,90", "5,120"),
        rows(
            "job,machine,setup,unit,run,unit",
            "0.25,H,15,MIN",
            "0,H,60,MIN",
            "1,H,30,MIN",
            "2,H,0,MIN",
        ),
        rows("job,machine,setup,run\n,,h,min", "0.25,15", "0,60", "1,30", "2,0"),
        rows("job,machine,start time,end time,minutes", "1,2,30", "3,4,60", "5,6,90", "7,8,120"),
        "Machine,Job,Seq,Time\nSaw,A,1,30\n,B,2,120\nMill,A,2,60\n,B,1,90",
        "Job,Operation,Op No,Machine,Time\nA,Mill,20,Mill,60\nA,Cut,10,Saw,30"
        "\nB,x,5,Mill,90\nB,y,7,Saw,120",
        "| Job | Step | Machine | Time |\n|---|---|---|---|"
        + ROWS.replace(",", " | ").replace("\n", "\n| "),
        "Job,Step,Machine,Time," + ROWS.replace("\nB", ",\nB") + ",ask Jo",
        "Order,M1,T1,M2,T2,M3,T3\nA,Saw,30,Mill,60,,\nB,Mill,90,-,-,Saw,120",
        "Auftrag;Maschine 1;Zeit 1 (h);Maschine 2;Zeit 2 (min)\n"
        "A;Saw;0,5;Mill;60\nB;Mill;1,5;Saw;120",
        "Job,Machine,Time,Machine,Time\nA,Saw,30,Mill,60\nB,Mill,90,Saw,120",
        "Job,Machine,Time,Machine.1,Time.1\nA,Saw,30,Mill,60\nB,Mill,90,Saw,120",
        "Job,Op1 Machine,Op1 Time,Op2 Machine,Op2 Time\nA,Saw,30,Mill,60\nB,Mill,90,Saw,120",
        "Job,Operation 1,Duration 1,Operation 2,Duration 2\nA,Saw,30,Mill,60\nB,Mill,90,Saw,120",
        "Job,1st machine,2nd machine,1st time,2nd time\nA,Saw,Mill,30,60\nB,Mill,Saw,90,120",
        "Job,Step 1,,Step 2,\n,Machine,Minutes,Machine,Minutes\n"
        "A,Saw,30,Mill,60\nB,Mill,90,Saw,120",
        "Time 2,Machine 2,Time 1,Machine 1,Job\n60,Mill,30,Saw,A\n120,Saw,90,Mill,B",
        "Job,Machine 1,Setup 1,Run 1,Machine 2,Setup 2,Run 2\n"
        "A,Saw,5,25,Mill,0,60\nB,Mill,,90,Saw,20,100",
        "Job,Machine 1,Time 1,Machine 2,Minutes 2\nA,Saw,30 min,Mill,60\nB,Mill,90 min,Saw,120",
        "Job,Routing\nA,Saw (30) → Mill (60)\nB,Mill (90) → Saw (120)",
        'Job,Routing\nA,"Saw(30), Mill(60)"\nB,"Mill(90),Saw(120)"',
        "Job,Routing\nA,Saw(30)-Mill(60)\nB,Mill(90) Saw(120)",
        "Job,Route\nA,Saw:30|Mill:60\nB,Mill:90|Saw:120",
        'Job,Route\nA,"Saw 30, Mill 60"\nB,"Mill 90,Saw 120"',
        "Job,Route\nA,Saw=30; Mill=60\nB,Mill=90; Saw=120",
        "Job,Route\nA,Saw-30 > Mill-60\nB,Mill - 90 > Saw - 120",
        "Job,Operations\nA,\"[(Saw, 30), (Mill, 60)]\"\nB,\"[('Mill', 90), ('Saw', 120)]\"",
        "Auftrag;Arbeitsplan\nA;Saw (0,5 h) > Mill (1 h)\nB;Mill (90 min) > Saw (2 Std.)",
        'Pedido,Ruta\nA,"Saw 30 min\nMill 1 h"\nB,Mill 1h30 / Saw 2 h',
        "Job,How it is made\nA,Saw[30] -> Mill[60]\nB,Mill[90] -> Saw[120]",
        "Job,Machine sequence,Processing times\nA,Saw-Mill,30-60\nB,Mill-Saw,90 120",
        'Job,Route,Times\nA,Saw > Mill,"30,60"\nB,"Mill, Saw","90, 120"',
        "Job,Route,Total time\nA,Saw (30) > Mill (60),90\nB,Mill (90) > Saw (120),210",
        "Job,Op 1,Op 2,Op 3\nA,Saw (30),Mill (60),\nB,Mill 90,Saw 120,",
    ],
)
def test_ways_to_write_one_shop(text):
    assert routes(read(text).problem) == SHOP


@pytest.mark.parametrize(
    "text",
    [
        "Job,Saw,Mill\nA,30,60\nB,90,120",
        "Auftrag;Saw (h);Mill (min)\nA;0,5;60\nB;1,5;120",
        "Job,Saw,Mill\n,h,min\nA,0.5,60\nB,1.5,120",
        "Times in minutes\n\nJob \\ Machine,Saw,Mill,Total\n"
        "A,30,60,90\nB,90,120,210\nTotal,120,180,300",
        "No.,Product,Customer,Saw,Drill,Mill,Due date,Weight\n"
        "1,A,Jo,30,,60,500,1\n2,B,Al,90,-,120,300,2",
        "Saw,Mill,\n30,60,A\n90,120,B",
        "Machine,A,B\nSaw,30,90\nMill,60,120",
        ",A,B\nSaw,30,90\nMill,60,120",
        "Machine/Job,A,B\nSaw,30,90\nMill,60,120",
        "Name,Saw,Mill\nA,0:30,1:00\nB,1:30,2:00",
    ],
)
def test_ways_to_write_a_flow_shop(text):
    assert routes(read(text).problem) == FLOW


@pytest.mark.parametrize("corner", ["", "Job"])
def test_jobs_and_machines_that_are_both_numbered_make_no_tour(corner):
    assert routes(read(f"{corner},1,2\n1,3,4\n2,5,6").problem) == "1: 1 3, 2 4; 2: 1 5, 2 6"


ROUTINGS = (
    "Part,Op,Machine,Min/pc\nP1,10,Saw,3\nP1,20,Mill,6\nP2,10,Mill,18\nP2,20,Saw,24\nP3,10,Saw,1"
)


@pytest.mark.parametrize(
    "sheets",
    [
        {"Routings": ROUTINGS, "Orders": "Week 12\n\nOrder No,Part No,Qty\nA,P1,10\nB,p2,5"},
        {"Tabelle1": "Auftrag,Artikel,Stückzahl\nA,P1,10\nB,P2,5", "Tabelle2": ROUTINGS},
        {
            "R": ROUTINGS,
            "Stock": "Part,Price\nP1,3",
            "O": "Pedido,Ref pieza,Cantidad\nA,P1,10\nB,P2,5",
        },
        {"R": ROUTINGS, "Orders": "Order,Makes,Qty\nA,P1,10\nB,P2,5"},
        {
            "Orders": "Order,Part\nA,P1\nB,P2",
            "R": "Part,Route\nP1,Saw 30 > Mill 60\nP2,Mill 90 > Saw 120",
        },
        {"Jobs": "Job,Qty\nA,10\nB,5", "Ops": rows("Job,Machine,Cycle time", "3", "6", "18", "24")},
        {"Jobs": "Job,Due\nA,10", "Ops": "Job,Step,Machine,Time" + ROWS},
        {"Ops": "Job,Step,Machine,Time" + ROWS, "Changeovers": "from,to,time\nA,B,5\nB,A,5"},
    ],
)
def test_orders_and_routes_on_two_sheets(sheets):
    assert routes(read(workbook(**sheets)).problem) == SHOP


def test_one_order_with_two_parts_is_two_jobs():
    data = workbook(R=ROUTINGS, Orders="Order,Part,Qty\nA,P1,10\nA,P2,5")
    assert read(data).problem.job_names == ("A / P1", "A / P2")


@pytest.mark.parametrize(
    "names",
    ["Saw A,Saw B", "M1-1,M11", "Press 1,Press 2", "Mill,Drill", "R&D,M/C 2", "CNC-I,CNC-II"],
)
def test_machines_with_like_names_stay_apart(names):
    one, other = names.split(",")
    shop = read(f"job,machine,time\nA,{one},1\nB,{other},2\nC,{one},3").problem
    assert shop.machine_names == (one, other)


@pytest.mark.parametrize(
    "text",
    [
        "Job,1,2\nMachine A,5,1\nMachine B,2,6",
        "Machine / Job,1,2\nMachine A,5,1\nMachine B,2,6",
    ],
)
def test_job_may_head_the_row_of_jobs(text):
    assert routes(read(text).problem) == "1: Machine A 5, Machine B 2; 2: Machine A 1, Machine B 6"


def test_machines_may_share_a_word_with_other_columns():
    assert routes(read("Job,Line 2,Transfer press\nA,3,5").problem) == (
        "A: Line 2 3, Transfer press 5"
    )


def test_subtotals_are_skipped_but_a_customer_may_be_called_total():
    text = "Job,Machine,Time\nA,Saw,3\nTotal A,,3\nTotal Energies,Saw,3\nTotal hours:,,6"
    assert routes(read(text).problem) == "A: Saw 3; Total Energies: Saw 3"


def test_the_work_orders_of_a_manufacturing_order_are_its_steps():
    text = "Manufacturing Order,Work Order,Work Center,Duration\n1,Cut,Saw,6\n1,Bore,Mill,3\n"
    assert routes(read(text + "2,Cut,Saw,2").problem) == "1: Saw 6, Mill 3; 2: Saw 2"


def test_an_operation_index_orders_the_steps():
    text = "job,operation index,machine,duration\nA,1,Saw,6\nA,0,Mill,3"
    assert routes(read(text).problem) == "A: Mill 3, Saw 6"
